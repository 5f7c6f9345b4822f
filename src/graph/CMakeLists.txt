gpulap_folder(graph
  SOURCES allocations.c attachments.c bindings.c bound.c buffers.c callbacks.c compile.c culling.c
    cycle.c declarations.c default_ids.c describe.c encode.c formats.c graph.c hazards.c keyed.c
    largest_first.c model.c nodes.c order.c outcomes.c placement.c planner.c refusals.c scratch.c
    textures.c timing.c uses.c workloads.c
  USES library
  EXPECTS gpulap::wgpu)
