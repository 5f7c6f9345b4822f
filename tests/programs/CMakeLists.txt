add_executable(make-model make_model.c)
