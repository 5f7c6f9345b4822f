gpulap_folder(queue
  SOURCES admission.c card.c cgroup.c choice.c classes.c config.c cycles.c drm.c files.c folder.c
    footprint.c history.c keeper.c lane.c nesting.c nodes.c notices.c nvml.c order.c processes.c
    proxy.c queue.c record.c rivals.c samples.c sensor_lists.c sensors.c sentry.c snapshot.c usage.c
    witness.c
  USES job timeline
  LINKS ${CMAKE_DL_LIBS} rt)
target_compile_definitions(lap-queue PUBLIC _GNU_SOURCE)
