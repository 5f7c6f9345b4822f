# The planner needs no WebGPU.
target_sources(gpulap PRIVATE
  bound.c culling.c cycle.c describe.c hazards.c keyed.c largest_first.c model.c order.c
  placement.c planner.c)

target_sources(gpulap PRIVATE
  allocations.c attachments.c bindings.c buffers.c callbacks.c compile.c encode.c formats.c graph.c
  default_ids.c nodes.c outcomes.c refusals.c textures.c timing.c uses.c)
