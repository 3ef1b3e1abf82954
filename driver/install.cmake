# What `cmake --install` and CPack put in place. Every part finds the others by a relative path, so an
# installed tree can be moved.
include(GNUInstallDirs)
if(WIN32 AND SKBUILD)
  set(CMAKE_INSTALL_BINDIR Scripts)  # Where a Python environment has its programs there.
endif()
include(CMakePackageConfigHelpers)

install(TARGETS gpu-ld DESTINATION ${CMAKE_INSTALL_BINDIR})
foreach(name IN LISTS other_names)
  install(PROGRAMS $<TARGET_FILE_DIR:gpu-ld>/${name}${CMAKE_EXECUTABLE_SUFFIX} DESTINATION ${CMAKE_INSTALL_BINDIR})
endforeach()

# The manual page is docs/reference.md.
find_program(CMARK cmark)
if(CMARK)
  set(manual ${PROJECT_SOURCE_DIR}/docs/reference.md)
  add_custom_command(OUTPUT gpu-ld.1 DEPENDS ${manual} packaging/man_page.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DCMARK=${CMARK} -DSOURCE=${manual} -DOUTPUT=gpu-ld.1 -DVERSION=${PROJECT_VERSION}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/packaging/man_page.cmake)
  add_custom_target(man-page ALL DEPENDS gpu-ld.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gpu-ld.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
else()
  message(WARNING "cmark was not found, so there will be no manual page")
endif()

set(bash_completions ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
set(zsh_completions ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES completions/gpu-ld.bash DESTINATION ${bash_completions} RENAME gpu-ld)
install(FILES completions/_gpu-ld DESTINATION ${zsh_completions})
foreach(name IN LISTS other_names)
  install(FILES completions/gpu-ld.bash DESTINATION ${bash_completions} RENAME ${name})
  if(CMARK)
    file(CONFIGURE OUTPUT ${name}.1 CONTENT ".so man1/gpu-ld.1\n")
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  endif()
endforeach()

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/gpu-ld)
configure_package_config_file(packaging/gpu-ld-config.cmake.in gpu-ld-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(gpu-ld-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gpu-ld-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/gpu-ld-config-version.cmake
        packaging/launcher.sh DESTINATION ${package_folder})

install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC USE_SOURCE_PERMISSIONS)

# A static build makes the zip or the tarball, which must run anywhere; any other makes the .deb.
if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(GPU_LD_STATIC)
  set(CPACK_GENERATOR TGZ)
else()
  set(CPACK_GENERATOR DEB)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
string(TOLOWER gpu-ld-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "The gpu-ld maintainers")
set(CPACK_PACKAGE_DESCRIPTION "It finds the CUDA code on a link line, runs the device link, and adds the libraries.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS g++)
include(CPack)
