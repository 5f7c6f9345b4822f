#include "capture/swaps.h"

#include "base/hash.h"
#include "channel/session.h"
#include "webgpu/answers.h"

#include <string.h>

static _Atomic(const lap_edit *) latest_swap;

/* The edit of the source in this link, which is found by its id in the catalog; or NULL. */
static const lap_edit *edit_of(const WGPUChainedStruct *link) {
    uint64_t id;
    if (link->sType == WGPUSType_ShaderSourceWGSL) {
        lap_label code = lap_label_of(((const WGPUShaderSourceWGSL *)link)->code);
        id = lap_hash_bytes(code.text, lap_label_length(code));
    } else if (link->sType == WGPUSType_ShaderSourceSPIRV) {
        const WGPUShaderSourceSPIRV *spirv = (const WGPUShaderSourceSPIRV *)link;
        id = lap_hash_bytes(spirv->code, spirv->code ? spirv->codeSize * sizeof(uint32_t) : 0);
    } else {
        return NULL;
    }
    return lap_find_edit(lap_session_edits(), id);
}

const lap_edit *lap_edit_for(const lap_device *device, const WGPUChainedStruct *chain,
                             lap_edit_source *source) {
    if (!LAP_OWN(device) || lap_session_edits().count == 0)
        return NULL;
    const WGPUChainedStruct *link = chain;
    const lap_edit *edit = NULL;
    while (link && !(edit = edit_of(link)))
        link = link->next;
    if (!edit)
        return NULL;
    /* A link of unknown size cannot be copied, and without it the edit would be built otherwise. */
    if (link != chain)
        lap_note_edit(edit, LAP_EDIT_REJECTED,
                      "the program chains another struct ahead of this shader's source, and gpulap "
                      "can only replace a source that comes first");
    if (edit->is_spirv)
        source->spirv =
            (WGPUShaderSourceSPIRV){.chain.sType = WGPUSType_ShaderSourceSPIRV,
                                    .codeSize = (uint32_t)(edit->size / sizeof(uint32_t)),
                                    .code = edit->code};
    else
        source->wgsl = (WGPUShaderSourceWGSL){.chain.sType = WGPUSType_ShaderSourceWGSL,
                                              .code = {edit->code, edit->size}};
    source->chain.next = link->next;
    return edit;
}

/* Where both stages were edited, the message says which of them is at fault. */
static const lap_edit *blame(const lap_edit *const edits[2], const char *message) {
    bool of_vertex = strcasestr(message, "vertex") && !strcasestr(message, "fragment");
    return edits[0] && (!edits[1] || of_vertex) ? edits[0] : edits[1];
}

void lap_begin_edited_call(WGPUDevice device, const lap_edit *const edits[2]) {
    if (edits[0] || edits[1])
        lap_catch_errors(&lap_real_api, device);
}

void lap_end_edited_call(WGPUDevice device, const lap_edit *const edits[2],
                         lap_edit_fate if_refused) {
    lap_caught caught;
    if (!edits[0] && !edits[1])
        return;
    if (!lap_caught_nothing(&lap_real_api, device, &caught)) {
        lap_note_edit(blame(edits, caught.message), if_refused, caught.message);
    } else if (if_refused == LAP_EDIT_REJECTED) {
        latest_swap = edits[0];
        lap_note_edit(edits[0], LAP_EDIT_SWAPPED, NULL);
    }
}

void lap_report_misfit(const lap_edit *const edits[2], WGPUStringView message) {
    if (!edits[0] && !edits[1])
        return;
    lap_edit_report copy;
    lap_copy_string(copy.text, sizeof copy.text, message);
    lap_note_edit(blame(edits, copy.text), LAP_EDIT_MISFIT, copy.text);
}

void lap_suspect_edits(const char *message) {
    const lap_edit *edit = latest_swap;
    if (edit)
        lap_note_edit(edit, LAP_EDIT_SUSPECTED, message);
}
