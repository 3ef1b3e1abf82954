# One test for each GROUP/NAME.sh, called GROUP.NAME. This folder is also a project of its own, for
# testing an installed gpu-ld:
#
#     cmake -S tests/e2e -B build-e2e -DGPU_LD_TEST_BIN_DIR=PREFIX/bin
#     ctest --test-dir build-e2e

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.20)
  project(gpu-ld-e2e NONE)
  enable_testing()
endif()

set(GPU_LD_TEST_BIN_DIR "" CACHE PATH "Test the gpu-ld in this folder instead of the one being built")
if(GPU_LD_TEST_BIN_DIR)
  set(bin_dir "${GPU_LD_TEST_BIN_DIR}")
elseif(TARGET gpu-ld)
  set(bin_dir "$<TARGET_FILE_DIR:gpu-ld>")
else()
  message(FATAL_ERROR "Set GPU_LD_TEST_BIN_DIR to the folder that holds gpu-ld")
endif()

file(GLOB scripts RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS "*/*.sh")
list(FILTER scripts EXCLUDE REGEX "^(fixtures|tools)/")

foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^(.*)/(.*)\\.sh$" "\\1.\\2" name "${script}")
  get_filename_component(group "${script}" DIRECTORY)

  # A test that declares a need is in the second tier; lib.sh explains that.
  file(STRINGS "${script}" needs REGEX "^need[ _]")
  if(needs)
    set(tier second-tier)
  else()
    set(tier first-tier)
  endif()

  add_test(NAME "${name}" COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_tests_properties("${name}" PROPERTIES
    ENVIRONMENT "TEST_BIN_DIR=${bin_dir}"
    LABELS "e2e;${group};${tier}"
    SKIP_RETURN_CODE 77
    TIMEOUT 600)
endforeach()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS quick)
file(STRINGS quick quick_tests REGEX "^[^#]")
list(TRANSFORM quick_tests REPLACE "^.* " "")
set_property(TEST ${quick_tests} APPEND PROPERTY LABELS quick)
