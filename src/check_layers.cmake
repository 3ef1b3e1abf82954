# Fails if a file includes a folder that comes after its own in LAYERS, or a header of the operating system
# outside support/posix and support/windows. ROOT is the top of the source tree.
cmake_minimum_required(VERSION 3.21)

file(GLOB_RECURSE files RELATIVE "${ROOT}" "${ROOT}/src/*.cpp" "${ROOT}/include/*.hpp")
foreach(file IN LISTS files)
  string(REGEX REPLACE "^(src|include/gpu_ld)/([^/]*).*" "\\2" folder "${file}")
  list(FIND LAYERS "${folder}" rank)
  if(rank LESS 0)
    message(SEND_ERROR "${file}: src/CMakeLists.txt does not list its folder")
  endif()
  file(STRINGS "${ROOT}/${file}" includes REGEX "^ *# *include")
  foreach(line IN LISTS includes)
    if(line MATCHES "[\"<]gpu_ld/([^/]*)/")
      list(FIND LAYERS "${CMAKE_MATCH_1}" used)
      if(used GREATER rank)
        message(SEND_ERROR "${file}: ${folder} may not use ${CMAKE_MATCH_1}, which comes after it")
      endif()
    elseif(line MATCHES "\"")
      message(SEND_ERROR "${file}: name a header by its whole path, from gpu_ld/ on")
    # These headers without a folder are the ones that make no system call.
    elseif(line MATCHES "<((sys/|linux/)?[a-z0-9_]*\\.h)>" AND NOT file MATCHES "/support/(posix|windows)/"
           AND NOT line MATCHES "<(elf|cxxabi|lz4|zstd|xxhash)\\.h>")
      message(SEND_ERROR "${file}: headers of the system belong in support/posix or support/windows: ${line}")
    endif()
  endforeach()
endforeach()
