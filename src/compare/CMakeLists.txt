# The library's call for one kernel shares the statistics.
target_sources(gpulap-core PRIVATE kernel.c level.c statistics.c)
target_sources(gpulap PRIVATE kernel_lookout.c kernel_webgpu.c sharing.c)
