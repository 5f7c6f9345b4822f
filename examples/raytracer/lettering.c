#include "lettering.h"

#include <stb_easy_font.h>
#include <string.h>

/* In the font's own pixels. */
static const float MARGIN = 5, PADDING = 5, LINE_HEIGHT = 12, LETTER_HEIGHT = 8;

typedef struct font_vertex {
    float x, y, z;
    uint8_t colour[4];
} font_vertex;

static uint32_t add_line(quad *quads, uint32_t count, int line, char *text,
                         const uint8_t colour[4]) {
    static font_vertex strokes[MAX_QUADS][4];
    int added =
        stb_easy_font_print(MARGIN + PADDING, MARGIN + PADDING + LINE_HEIGHT * (float)line, text,
                            NULL, strokes, (int)((MAX_QUADS - count) * sizeof *strokes));
    for (int i = 0; i < added; i++, count++) {
        quads[count] =
            (quad){strokes[i][0].x, strokes[i][0].y, strokes[i][2].x, strokes[i][2].y, {0}};
        memcpy(quads[count].colour, colour, sizeof quads[count].colour);
    }
    return count;
}

uint32_t letter_readout(const readout *words, extent target, quad quads[MAX_QUADS]) {
    static const uint8_t colours[3][4] = {
        {255, 255, 255, 255}, {255, 205, 110, 255}, {175, 185, 205, 255}};
    readout copy = *words; /* The font's functions take no const. */
    char *lines[3] = {copy.time, copy.rate, copy.device};
    stb_easy_font_spacing(0);
    uint32_t count = 1;
    float width = 0;
    for (int line = 0; line < 3; line++) {
        count = add_line(quads, count, line, lines[line], colours[line]);
        width = fmaxf(width, (float)stb_easy_font_width(lines[line]));
    }
    quads[0] = (quad){MARGIN,
                      MARGIN,
                      MARGIN + 2 * PADDING + width,
                      MARGIN + 2 * PADDING + 2 * LINE_HEIGHT + LETTER_HEIGHT,
                      {8, 10, 20, 190}};

    /* A whole number of pixels keeps the strokes even. */
    float zoom = fmaxf(1, roundf(fminf((float)target.width / 600, (float)target.height / 350)));
    float across = 2 * zoom / (float)target.width, down = 2 * zoom / (float)target.height;
    for (quad *each = quads; each < quads + count; each++) {
        each->left = each->left * across - 1;
        each->right = each->right * across - 1;
        each->top = 1 - each->top * down;
        each->bottom = 1 - each->bottom * down;
    }
    return count;
}
