/* The pattern for a drop-in WebGPU library. It defines no function: gpulap record writes into a
 * copy the paths of the capture library and of the real one, and the loader looks in those, in
 * order. */
typedef int lap_nothing;
