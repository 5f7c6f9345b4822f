/* The types of a buffer's values, as a short text that any front end can write.
 *
 * A layout is a list of items. An item is a letter, or a list in parentheses, with an optional
 * count before it. A count of * repeats the item without end. The letters are f for f32, h for f16,
 * d for f64; i and u for i32 and u32; b and B, s and S, l and L for signed and unsigned integers of
 * 8, 16 and 64 bits; and ? for one byte of padding or of another type. So an array<f32> is "*f",
 * and a struct { count: u32, points: array<vec3f> } is "u12?*(3f4?)". */
#ifndef LAP_OUTPUTS_LAYOUT_H
#define LAP_OUTPUTS_LAYOUT_H

enum {
    LAP_LAYOUT_BYTES = 256 /* With the NUL. A type that needs more counts as unknown. */
};

#endif
