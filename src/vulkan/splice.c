#include "vulkan/splice.h"

#include "vulkan/spans.h"

typedef struct splicer {
    lap_vk_queue *queue;
    lap_vk_batch *batch;
    lap_vk_spans spans; /* Its flight is NULL if the batch is not timed. */
    size_t unsent;      /* The first part that no courier was sent for. */
} splicer;

static void survey(lap_vk_template *template, lap_vk_contents *all) {
    const lap_vk_contents *its = &template->contents;
    all->counts = lap_add_work_counts(all->counts, its->counts);
    all->rows += its->rows;
    all->own_passes += its->own_passes;
    all->unrecorded += its->unrecorded;
    all->stamps += lap_vk_slot_count(template);
    all->reused_rows += template->submits > 0 && template->chunks.count > 0 ? its->rows : 0;
    all->frame = its->manners ? its->frame : all->frame;
    /* It was taken to serve one submit, and left without stamps. */
    bool misjudged =
        template->submits++ > 0 && its->manners & (LAP_VK_UNSAMPLED | LAP_VK_FOR_REFERENCE);
    all->manners |= misjudged ? LAP_VK_SAMPLED | LAP_VK_AS_A_WHOLE : its->manners;
    for (size_t index = 0; template->calls && index < template->marks.count; index++)
        if (template->marks.items[index].called)
            survey(template->marks.items[index].called, all);
}

static void add(splicer *to, uint32_t before, VkCommandBuffer commands) {
    lap_vk_batch *batch = to->batch;
    uint32_t at = batch->addition_count++;
    for (; at > 0 && batch->additions[at - 1].before > before; at--)
        batch->additions[at] = batch->additions[at - 1];
    batch->additions[at] = (lap_vk_addition){before, commands};
}

static lap_vk_part *unsent_run_of(const splicer *to, const lap_vk_template *template) {
    const lap_vk_flight *flight = to->spans.flight;
    for (size_t index = to->unsent; flight && template->simultaneous && index < flight->parts.count;
         index++)
        if (flight->parts.items[index].template == template && !flight->parts.items[index].read)
            return &flight->parts.items[index];
    return NULL;
}

static void send_courier(splicer *to, uint32_t before) {
    lap_vk_flight *flight = to->spans.flight;
    VkCommandBuffer courier =
        to->batch->takes_additions ? lap_vk_send_courier(to->queue, flight, to->unsent) : NULL;
    if (courier)
        add(to, before, courier);
    for (; to->unsent < flight->parts.count; to->unsent++) {
        lap_vk_part *part = &flight->parts.items[to->unsent];
        if (lap_vk_needs_courier(part)) {
            part->read = true;
            flight->fault = GPULAP_REASON_DROPPED;
        }
    }
}

/* Returns where its stamps begin among the flight's, or LAP_VK_NO_SLOT if they are not wanted. */
static uint32_t ready(splicer *to, lap_vk_template *template, bool wanted) {
    if (template->chunks.count == 0)
        return LAP_VK_NO_SLOT;
    lap_vk_save_stamps(to->queue->device, template);
    lap_vk_reset_slots(to->queue->device, template);
    lap_vk_part *earlier = unsent_run_of(to, template);
    if (earlier && to->spans.flight) {
        earlier->read = true;
        to->spans.flight->fault = GPULAP_REASON_OVERWRITTEN;
    }
    return wanted ? lap_vk_add_part(to->spans.flight, template) : LAP_VK_NO_SLOT;
}

/* Returns its stamp, or LAP_VK_NO_SLOT. */
static uint32_t add_stamper(splicer *to, uint32_t before) {
    lap_vk_stamper stamper =
        to->batch->takes_additions ? lap_vk_idle_stamper(to->queue) : (lap_vk_stamper){0};
    uint32_t stamp = stamper.template ? ready(to, stamper.template, true) : LAP_VK_NO_SLOT;
    if (stamp != LAP_VK_NO_SLOT)
        add(to, before, stamper.commands);
    return stamp;
}

static void walk(splicer *to, lap_vk_template *template) {
    lap_vk_spans *spans = &to->spans;
    lap_vk_queue *queue = to->queue;
    lap_vk_run_of run = {template, ready(to, template, spans->flight && !spans->muted)};
    for (size_t index = 0; index < template->marks.count; index++) {
        const lap_vk_mark *mark = &template->marks.items[index];
        if (mark->type == LAP_VK_OPEN_LABEL) {
            lap_vk_open(&queue->buffer_labels, mark->name, lap_vk_now_on(queue));
        } else if (mark->type == LAP_VK_CLOSE_LABEL) {
            lap_vk_close(&queue->buffer_labels);
        } else if (mark->type == LAP_VK_CALL) {
            lap_vk_pass_barriers(spans, mark->order);
            walk(to, mark->called);
        }
        if (spans->flight && !template->timed_by_caller)
            lap_vk_add_spans(spans, run, mark);
    }
    lap_vk_pass_barriers(spans, template->last_order);
}

/* A lap begins where the work before it ended. So, at the earliest, does a row that is stamped at
 * the top, and the stamps of an earlier batch may already tell when that was. */
static bool needs_start(const splicer *to, bool follows_unknown_work) {
    return to->spans.begins_with_lap ||
           (to->spans.begins_at_top && (follows_unknown_work || to->batch->waits_late));
}

static void describe(lap_encoded *encoded, const lap_vk_contents *contents, gpulap_detail detail) {
    unsigned manners = contents->manners;
    encoded->detail = manners & LAP_VK_IN_SPANS ? GPULAP_DETAIL_SPANS : detail;
    encoded->passes = contents->rows;
    encoded->unrecorded += contents->unrecorded;
    encoded->has_dispatch_spans = manners & LAP_VK_BY_DISPATCH;
    encoded->thinning =
        (lap_thinning){.on = manners & LAP_VK_FOR_REFERENCE && !(manners & LAP_VK_SAMPLED),
                       .frame = contents->frame,
                       .passes = contents->counts.passes};
}

void lap_vk_splice(lap_vk_queue *queue, lap_vk_batch *batch) {
    lap_vk_device *device = queue->device;
    const lap_vk_contents *contents = &batch->contents;
    for (uint32_t index = 0; index < batch->count; index++)
        if (batch->templates[index])
            survey(batch->templates[index], &batch->contents);
    queue->serial++;
    bool wanted = contents->rows > 0 && device->timed && device->frames.timed &&
                  !(contents->manners & LAP_VK_UNSAMPLED);
    lap_vk_flight *flight = batch->flight =
        wanted ? lap_vk_take_flight(device, queue->serial) : NULL;
    batch->dropped = wanted && !flight;

    bool fenced = device->frames.fenced, whole = contents->manners & LAP_VK_AS_A_WHOLE;
    bool enclosed = flight && !fenced && (whole || contents->manners & LAP_VK_FOR_REFERENCE);
    splicer to = {queue, batch, lap_vk_begin_spans(queue, flight, fenced || whole), 0};
    to.spans.follows_closely = queue->ends_timed && !batch->waits;
    if (enclosed) {
        flight->start = add_stamper(&to, 0);
        lap_vk_open_enclosure(&to.spans, whole ? GPULAP_KIND_ENCODER : GPULAP_KIND_SUBMIT);
    }
    for (uint32_t index = 0; index < batch->count; index++) {
        lap_vk_template *template = batch->templates[index];
        if (template && to.spans.suspended < 0 && unsent_run_of(&to, template))
            send_courier(&to, index);
        if (template)
            walk(&to, template);
    }
    bool ends_timed = false;
    if (flight) {
        bool follows_unknown_work = !queue->ends_timed && queue->busy_serial > queue->done_serial;
        flight->needs_start = needs_start(&to, follows_unknown_work);
        if (flight->needs_start && !enclosed)
            flight->start = add_stamper(&to, 0);
        ends_timed =
            lap_vk_end_spans(&to.spans, enclosed ? add_stamper(&to, batch->count) : LAP_VK_NO_SLOT);
        send_courier(&to, batch->count);
        describe(&flight->encoded, contents, device->frames.options.detail);
    }
    if (contents->rows > 0 && !fenced) {
        queue->ends_timed = ends_timed;
        queue->busy_serial = queue->serial;
    }
}
