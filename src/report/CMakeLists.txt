target_sources(gpulap-core PRIVATE graph_json.c json.c summary_json.c)
