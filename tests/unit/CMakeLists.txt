find_package(GTest 1.11 REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(unit-tests ${sources})
target_compile_definitions(unit-tests PRIVATE FIXTURES="${PROJECT_SOURCE_DIR}/tests/e2e/fixtures")
target_link_libraries(unit-tests PRIVATE gpu_ld GTest::gmock_main)
target_compile_options(unit-tests PRIVATE -O0)  # Optimising them would take longer than running them.

# One process for all, so that the tests share what nvcc compiles for them.
set(with_cross_compiler "*Coff*:For/*")
add_test(NAME unit COMMAND unit-tests --gtest_brief=1 "--gtest_filter=-${with_cross_compiler}")
set_tests_properties(unit PROPERTIES LABELS "unit;quick;first-tier" TIMEOUT 600)

# The rest compile their inputs for Windows or for aarch64, and the first tier installs no compiler for those.
add_test(NAME unit.cross COMMAND unit-tests --gtest_brief=1 "--gtest_filter=${with_cross_compiler}")
set_tests_properties(unit.cross PROPERTIES LABELS "unit;quick;second-tier" TIMEOUT 600)
