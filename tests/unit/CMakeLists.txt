find_package(GTest 1.11 REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(unit-tests ${sources})
target_compile_definitions(unit-tests PRIVATE FIXTURES="${PROJECT_SOURCE_DIR}/tests/e2e/fixtures")
target_link_libraries(unit-tests PRIVATE gpu_ld GTest::gmock_main)
target_compile_options(unit-tests PRIVATE -O0)  # Optimising them would take longer than running them.

# One process for all, so that the tests share what nvcc compiles for them.
set(with_mingw "*Coff*")
add_test(NAME unit COMMAND unit-tests --gtest_brief=1 "--gtest_filter=-${with_mingw}")
set_tests_properties(unit PROPERTIES LABELS "unit;quick;first-tier" TIMEOUT 600)

# Tests with "Coff" in their name may compile their inputs with MinGW, which the first tier does not install.
add_test(NAME unit.coff COMMAND unit-tests --gtest_brief=1 "--gtest_filter=${with_mingw}")
set_tests_properties(unit.coff PROPERTIES LABELS "unit;quick;second-tier" TIMEOUT 600)
