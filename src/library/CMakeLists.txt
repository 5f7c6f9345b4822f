gpulap_folder(library
  SOURCES dispatch_wrappers.c feed.c kernel.c kernel_lookout.c kernel_webgpu.c linked.c observers.c
    profiler.c remarks.c snapshot.c wrappers.c
  USES webgpu report
  EXPECTS gpulap::wgpu)
