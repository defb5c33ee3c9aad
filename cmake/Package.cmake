# `cpack` makes one Debian package of all that is installed.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Sartor authors")
set(CPACK_PACKAGE_DESCRIPTION
  "Sartor packs sprites into tight-mesh atlases, stacks 2D dolls, merges skinned
3D outfits into one draw call, and paints textures in 3D without seams.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/packaging/debian-layout.cmake")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "/node_modules/" "^${PROJECT_SOURCE_DIR}/build[^/]*/")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# So that a game's own package can depend on this one.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
if(CURL_FOUND)
  # It is loaded at run time, where dpkg-shlibdeps cannot see it.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4 (>= ${curl_least_version})")
endif()
if(SARTOR_TOOLS)
  string(APPEND CPACK_PACKAGE_DESCRIPTION
    "\nThis package holds the programs, and the C libraries with their headers.")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, xdg-utils")
  # For linking libsartor-io statically.
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS libspng-dev libdeflate-dev libjpeg-dev libwebp-dev
    libstb-dev libjansson-dev libutf8proc-dev libmeshoptimizer-dev zlib1g-dev)
endif()

include(CPack)
