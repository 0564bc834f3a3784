# CTest runs this as it starts, with the command `program` and `folder` set by tests/CMakeLists.txt.
execute_process(COMMAND ${program} --list-test-suites --no-skip OUTPUT_VARIABLE listing)
string(REGEX MATCHALL "[^ \r\n]+/[^ \r\n]+" suites "${listing}")
foreach(suite IN LISTS suites)
  add_test(${suite} ${program} --test-suite=${suite} --no-colors)
  set_tests_properties(${suite} PROPERTIES
    WORKING_DIRECTORY ${folder} SKIP_REGULAR_EXPRESSION "test cases: +0 [|]")
endforeach()
