gpulap_folder(measured SOURCES bandwidth.c)
