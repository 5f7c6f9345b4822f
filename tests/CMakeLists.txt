add_subdirectory(command)
add_subdirectory(device)
add_subdirectory(fake)
add_subdirectory(setup)
