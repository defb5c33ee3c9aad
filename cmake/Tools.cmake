# The layers above the core.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(meshoptimizer REQUIRED)
pkg_check_modules(IO_DEPENDENCIES REQUIRED IMPORTED_TARGET spng libdeflate libjpeg jansson)

sartor_library(sartor-io src/io)
target_link_libraries(sartor-io PUBLIC sartor PkgConfig::IO_DEPENDENCIES meshoptimizer::meshoptimizer
  ${CMAKE_DL_LIBS})
target_compile_definitions(sartor-io PUBLIC _DEFAULT_SOURCE)

sartor_library(sartor-app src/app)
target_link_libraries(sartor-app PUBLIC sartor-io Threads::Threads)
include(cmake/Network.cmake)

sartor_program(sartor-cli src/cli)
target_link_libraries(sartor-cli PRIVATE sartor-app)
set_target_properties(sartor-cli PROPERTIES OUTPUT_NAME sartor)

include(cmake/Editor.cmake)

pkg_check_modules(ASSIMP IMPORTED_TARGET assimp)
if(ASSIMP_FOUND)
  sartor_program(sartor-import src/import)
  target_link_libraries(sartor-import PRIVATE sartor-io PkgConfig::ASSIMP)
else()
  message(STATUS "Without Assimp (libassimp-dev), Sartor will not read FBX, OBJ or Collada")
endif()
