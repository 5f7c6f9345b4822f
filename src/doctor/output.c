/* The doctor's opinion, for people and for scripts. */
#include "console/json.h"
#include "console/terminal.h"
#include "doctor/opinion.h"
#include "text/escapes.h"
#include "text/wrapping.h"

#include <math.h>
#include <stdio.h>

enum {
    MESSAGE_COLUMNS = 68
};

static const char *const grades[] = {"good", "unchecked", "caution", "bad"};

static void put_check(lap_output *output, const lap_check *check) {
    char lead[64];
    snprintf(lead, sizeof lead, "%-17s%-11s", check->title, grades[check->grade]);
    lap_put_wrapped(output, lead, check->message, MESSAGE_COLUMNS);
}

void lap_print_opinion(FILE *file, const lap_examination *found, const lap_opinion *opinion) {
    lap_output output = LAP_OUTPUT_TO(file);
    const char *const names[] = {found->info.device, found->info.driver, found->info.backend};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        lap_put(&output, index && *names[index] ? ", " : "");
        lap_put_escaped(&output, names[index]);
    }
    lap_put(&output, "\n\n");
    for (size_t index = 0; index < opinion->count; index++)
        put_check(&output, &opinion->checks[index]);
    lap_put_format(&output, "\n%s\nUse --detail %s: %s.\n", opinion->summary,
                   gpulap_detail_name(opinion->detail), opinion->why);
    lap_output_flush(&output);
}

static void put_estimate(lap_json *json, const char *key, gpulap_estimate estimate) {
    if (isnan(estimate.value)) {
        lap_json_text(json, key, NULL);
        return;
    }
    lap_json_open_object(json, key);
    lap_json_real(json, "value", estimate.value);
    lap_json_real(json, "low", estimate.low);
    lap_json_real(json, "high", estimate.high);
    lap_json_close_object(json);
}

static void put_figures(lap_json *json, const lap_examination *found) {
    const gpulap_info *info = &found->info;
    lap_json_open_object(json, "device");
    lap_json_text(json, "name", info->device);
    lap_json_text(json, "driver", info->driver);
    lap_json_text(json, "backend", info->backend);
    lap_json_flag(json, "software", info->software);
    lap_json_close_object(json);
    lap_json_open_object(json, "features");
    lap_json_flag(json, "pass_stamps", info->pass_stamps);
    lap_json_flag(json, "encoder_stamps", info->encoder_stamps);
    lap_json_flag(json, "in_pass_stamps", info->in_pass_stamps);
    lap_json_close_object(json);
    lap_json_real(json, "tick_ns", info->pass_stamps ? info->tick_ns : NAN);
    put_estimate(json, "gpu_over_cpu_clock", found->pace);
    lap_json_whole(json, "resolution_ns", info->resolution_ns);
    put_estimate(json, "stamp_cost_ns", found->stamp_cost_ns);
    lap_json_real(json, "fence_floor_ns", found->trips.median_ns);
    lap_json_real(json, "offset_uncertainty_ns", found->offset_uncertainty_ns);
    lap_json_open_list(json, "load_ns");
    for (size_t load = 0; load < LAP_LOADS; load++)
        lap_json_real(json, NULL, found->load_ns[load]);
    lap_json_close_list(json);
    lap_json_real(json, "bend", found->bend);
    lap_json_real(json, "stamps_over_fence", found->agreement);
    lap_json_real(json, "overlap", found->overlap);
    bool copied = found->copying.bytes_per_second > 0;
    lap_json_real(json, "copy_bytes_per_second",
                  copied ? round(found->copying.bytes_per_second) : NAN);
    lap_json_whole(json, "cache_bytes", copied ? (int64_t)found->copying.cache_bytes : -1);
    lap_json_real(json, "held_up", info->software ? NAN : found->trips.held);
    lap_json_real(json, "busy_percent", found->busy_percent);
}

void lap_print_opinion_json(FILE *file, const lap_examination *found, const lap_opinion *opinion) {
    lap_json *json = lap_json_begin(file);
    put_figures(json, found);
    lap_json_open_list(json, "checks");
    for (const lap_check *check = opinion->checks; check < opinion->checks + opinion->count;
         check++) {
        lap_json_open_object(json, NULL);
        lap_json_text(json, "id", check->id);
        lap_json_text(json, "grade", grades[check->grade]);
        lap_json_text(json, "message", check->message);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
    lap_json_text(json, "summary", opinion->summary);
    lap_json_text(json, "recommended_detail", gpulap_detail_name(opinion->detail));
    lap_json_end(json);
}
