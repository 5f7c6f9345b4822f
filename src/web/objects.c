/* A page's buffers, textures and other objects: their sizes, and the ledger. TypeScript keeps the
 * two members of each lap_holding. */
#include "base/texels.h"
#include "profiler/profiler.h"
#include "web/wasm.h"
#include "web/watching.h"

/* Of a write to a texture. */
LAP_EXPORT(double, textureBytes, const char *format, bool stencil_only, uint32_t width,
           uint32_t height, uint32_t layers, double source_bytes) {
    return lap_bytes_written((lap_texture_write){lap_block_of_format_named(format), stencil_only,
                                                 width, height, layers, source_bytes});
}

LAP_EXPORT(double, viewBytes, const char *format, bool volume, uint32_t width, uint32_t height,
           uint32_t layers, uint32_t first_mip, uint32_t mips, uint32_t samples) {
    return lap_texture_bytes((lap_texture_shape){lap_block_of_format_named(format), volume, width,
                                                 height, layers, first_mip, mips, samples});
}

static lap_ledger *ledger(void) {
    return &lap_web_profiler->frames.ledger;
}

LAP_EXPORT(void, countObjects, lap_object_kind kind, uint32_t count) {
    lap_ledger_count(ledger(), kind, count);
}

/* These two return its account. */
LAP_EXPORT(uint32_t, addObject, bool texture, const char *label, double bytes) {
    lap_holding holding = lap_ledger_add(ledger(), texture ? LAP_OBJECT_TEXTURE : LAP_OBJECT_BUFFER,
                                         lap_whole_label(label), (uint64_t)bytes);
    /* A texture of an unknown format, or more bytes than can be counted. */
    if ((texture && bytes == 0) || holding.bytes != (uint64_t)bytes)
        ledger()->totals.watched = false;
    return holding.account;
}

LAP_EXPORT(uint32_t, relabelObject, uint32_t account, double bytes, const char *label) {
    lap_holding holding = {(uint64_t)bytes, account};
    lap_ledger_relabel(ledger(), &holding, lap_whole_label(label));
    return holding.account;
}

LAP_EXPORT(void, removeObject, uint32_t account, double bytes, bool destroyed) {
    lap_holding holding = {(uint64_t)bytes, account};
    if (destroyed)
        lap_ledger_remove(ledger(), &holding);
    else
        lap_ledger_drop(ledger(), &holding);
}
