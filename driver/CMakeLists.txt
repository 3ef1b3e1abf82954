add_executable(gpu-ld main.cpp)
target_link_libraries(gpu-ld PRIVATE gpu_ld)
set_target_properties(gpu-ld PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Loading libstdc++ would take longer than all that gpu-ld does for a compile.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ HAVE_STATIC_LIBSTDCXX)
if(GPU_LD_STATIC)
  target_link_options(gpu-ld PRIVATE -static)
elseif(HAVE_STATIC_LIBSTDCXX AND NOT GPU_LD_SANITIZE AND NOT GPU_LD_FUZZ)
  target_link_options(gpu-ld PRIVATE -static-libstdc++ -static-libgcc)
endif()

set(other_names gpu-cc gpu-c++ gpu-fc gpu-nvcc)
set(make_name create_symlink gpu-ld)
if(WIN32)
  enable_language(RC)
  target_sources(gpu-ld PRIVATE packaging/windows.rc)
  set_source_files_properties(packaging/windows.rc PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR}/packaging)
  target_link_options(gpu-ld PRIVATE $<$<CONFIG:Release>:-s>)
  set(make_name copy $<TARGET_FILE:gpu-ld>)  # Neither a zip nor a wheel can hold links.
endif()
foreach(name IN LISTS other_names)
  add_custom_command(TARGET gpu-ld POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E ${make_name} $<TARGET_FILE_DIR:gpu-ld>/${name}${CMAKE_EXECUTABLE_SUFFIX})
endforeach()

include(install.cmake)
