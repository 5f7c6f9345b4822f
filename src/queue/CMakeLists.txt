add_library(gpulap-queue STATIC
  cgroup.c choice.c classes.c config.c drm.c files.c folder.c footprint.c history.c keeper.c lane.c
  nvml.c order.c processes.c queue.c record.c rivals.c samples.c sensors.c sentry.c snapshot.c
  usage.c witness.c)
target_compile_definitions(gpulap-queue PUBLIC _GNU_SOURCE)
target_link_libraries(gpulap-queue PUBLIC gpulap-core ${CMAKE_DL_LIBS})
