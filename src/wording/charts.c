#include "wording/charts.h"

#include "wording/words.h"

#include <math.h>

enum {
    WIDTH = 300,
    HEIGHT = 76,
    AXIS = 32,
    PEAK = 28,
    POINTS = 101,
    BAR_WIDTH = 132
};

typedef struct axis {
    double least, most;
} axis;

/* The axis leaves out each run's slowest sixteenth, which would squeeze the rest into a corner. */
static void widen(axis *along, const lap_terms *terms, const lap_side *side, uint32_t scope) {
    for (size_t run = 0; side && run < side->runs.count; run++) {
        const lap_sample *sample = lap_used_sample(terms, side, run, scope);
        if (sample)
            *along = (axis){
                fmin(along->least, fmin(lap_mean_when_run(sample), sample->level.quantiles[0])),
                fmax(along->most,
                     fmax(lap_mean_when_run(sample), sample->level.quantiles[LAP_QUANTILES - 3]))};
    }
}

static double place_of(axis along, double ns) {
    return (ns - along.least) / (along.most - along.least);
}

static void add_bump(double density[POINTS], double place) {
    const double width = 2;
    for (int point = 0; point < POINTS; point++)
        density[point] += exp(-pow((point - place * (POINTS - 1)) / width, 2) / 2);
}

/* `way` is -1 to draw upward. */
static void draw_side(lap_output *output, const lap_terms *terms, const lap_side *side,
                      uint32_t scope, axis along, int way) {
    double density[POINTS] = {0}, tallest = 0;
    for (size_t run = 0; side && run < side->runs.count; run++) {
        const lap_sample *sample = lap_used_sample(terms, side, run, scope);
        for (size_t index = 0; sample && index < LAP_QUANTILES; index++)
            add_bump(density, place_of(along, sample->level.quantiles[index]));
    }
    for (int point = 0; point < POINTS; point++)
        tallest = fmax(tallest, density[point]);
    if (!side || tallest == 0)
        return;
    lap_put_format(output, "<g class=\"%s\"><path class=\"area\" d=\"M0 %d",
                   way < 0 ? "old" : "new", AXIS);
    for (int point = 0; point < POINTS; point++)
        lap_put_format(output, " %d %.1f", point * WIDTH / (POINTS - 1),
                       AXIS + way * PEAK * density[point] / tallest);
    lap_put_format(output, " %d %dz\"/><path class=\"runs\" d=\"", WIDTH, AXIS);
    for (size_t run = 0; run < side->runs.count; run++) {
        const lap_sample *sample = lap_used_sample(terms, side, run, scope);
        if (sample)
            lap_put_format(output, "M%.1f %dv%d",
                           WIDTH * place_of(along, lap_mean_when_run(sample)), AXIS, way * 9);
    }
    lap_put(output, "\"/></g>");
}

/* With as many digits as it takes to tell the two ends apart. */
static void label_end(lap_output *output, axis along, double ns, int x, const char *anchor) {
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    size_t unit = 0;
    double scale = 1;
    for (; along.most / scale >= 1000 && unit + 1 < LAP_COUNT(units); unit++)
        scale *= 1000;
    int decimals = (int)fmax(0, ceil(-log10((along.most - along.least) / scale / 20)));
    lap_put_format(output, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%.*f %s</text>", x,
                   HEIGHT - 3, anchor, decimals, ns / scale, units[unit]);
}

void lap_draw_distributions(lap_output *output, const lap_terms *terms, uint32_t scope) {
    axis along = {INFINITY, 0};
    widen(&along, terms, terms->before, scope);
    widen(&along, terms, terms->after, scope);
    if (along.most <= 0)
        return;
    double room = fmax((along.most - along.least) / 10, along.most / 400);
    along = (axis){fmax(along.least - room, 0), along.most + room};
    lap_put_format(
        output,
        "<svg class=\"spread\" viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"Times from %s "
        "to %s\"><path class=\"axis\" d=\"M0 %dh%d\"/>",
        WIDTH, HEIGHT, lap_time_text(along.least).text, lap_time_text(along.most).text, AXIS,
        WIDTH);
    draw_side(output, terms, terms->before, scope, along, -1);
    draw_side(output, terms, terms->after, scope, along, 1);
    label_end(output, along, along.least, 0, "start");
    label_end(output, along, along.most, WIDTH, "end");
    lap_put(output, "</svg>");
}

void lap_draw_interval(lap_output *output, const lap_terms *terms, lap_range ratio) {
    if (isnan(ratio.low))
        return;
    double low = log(ratio.low), high = log(ratio.high), same = log1p(terms->margin);
    double middle = BAR_WIDTH / 2.0;
    double scale = (middle - 5) / fmax(fmax(-low, high), fmax(2 * same, 1e-9));
    lap_put_format(
        output,
        "<svg class=\"bar\" viewBox=\"0 0 %d 16\" aria-hidden=\"true\">"
        "<path class=\"band\" d=\"M%.1f 1h%.1fv14h-%.1fz\"/>"
        "<path class=\"axis\" d=\"M0 8h%dM%.1f 0v16\"/>"
        "<path class=\"range\" d=\"M%.1f 8H%.1f\"/><circle cx=\"%.1f\" cy=\"8\" r=\"4\"/></svg>",
        BAR_WIDTH, middle - same * scale, 2 * same * scale, 2 * same * scale, BAR_WIDTH, middle,
        middle + low * scale, middle + high * scale, middle + log(ratio.value) * scale);
}
