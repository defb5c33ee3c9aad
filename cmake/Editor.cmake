# `sartor edit`: its server, and its page built into a C file.

find_library(CIVETWEB_LIBRARY civetweb)
find_program(NODE_PROGRAM node)
find_program(NPM_PROGRAM npm)
set(npm_result "not run")
if(CIVETWEB_LIBRARY AND NODE_PROGRAM AND NPM_PROGRAM)
  # Here and not in the build, so that a machine without a network still builds the rest.
  execute_process(COMMAND scripts/install-npm
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" RESULT_VARIABLE npm_result)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package-lock.json)
endif()
if(NOT npm_result EQUAL 0)
  message(WARNING
    "Without CivetWeb (libcivetweb-dev), npm and its packages, Sartor will have no editor")
  target_compile_definitions(sartor-cli PRIVATE SARTOR_HAS_EDITOR=0)
  return()
endif()

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/web/*" "${PROJECT_SOURCE_DIR}/samples/*.png"
  "${PROJECT_SOURCE_DIR}/samples/*.glb" "${PROJECT_SOURCE_DIR}/samples/*.json")
set(embedded "${PROJECT_BINARY_DIR}/embedded.c")
add_custom_command(OUTPUT "${embedded}"
  COMMAND "${NODE_PROGRAM}" web/build.js "${embedded}"
  DEPENDS ${page_sources} "${PROJECT_SOURCE_DIR}/package-lock.json"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Building the editor's page" VERBATIM)

sartor_library(sartor-editor src/editor)
target_sources(sartor-editor PRIVATE "${embedded}")
set_source_files_properties("${embedded}" PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
target_link_libraries(sartor-editor PUBLIC sartor-app "${CIVETWEB_LIBRARY}")
target_link_libraries(sartor-cli PRIVATE sartor-editor)
target_compile_definitions(sartor-cli PRIVATE SARTOR_HAS_EDITOR=1)
