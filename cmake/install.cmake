# What `cmake --install` lays out, which docs/install.md lists. Its links are relative, so the whole
# can be moved.
block()
  set(links ${PROJECT_BINARY_DIR}/links)
  file(MAKE_DIRECTORY ${links})
  file(CREATE_LINK ../lib/proctor/proctor ${links}/proctor SYMBOLIC)
  file(CREATE_LINK ../../share/proctor ${links}/share SYMBOLIC)
  file(CREATE_LINK ../../proctor/packs ${links}/packs SYMBOLIC)
  install(FILES ${links}/proctor DESTINATION bin)
  install(FILES ${links}/share DESTINATION lib/proctor)
  install(FILES ${links}/packs DESTINATION share/doc/proctor)

  install(TARGETS proctor DESTINATION lib/proctor)
  get_property(helpers GLOBAL PROPERTY PROCTOR_HELPERS)
  install(TARGETS ${helpers} DESTINATION lib/proctor/libexec)

  set(without_litter USE_SOURCE_PERMISSIONS REGEX "/(__pycache__|\\.[a-z]+_cache)$" EXCLUDE)
  install(DIRECTORY ${data_folders} DESTINATION share/proctor ${without_litter})
  install(FILES packaging/apparmor-profile DESTINATION share/proctor)
  install(DIRECTORY docs examples schemas DESTINATION share/doc/proctor ${without_litter})
  install(FILES LICENSE README.md DESTINATION share/doc/proctor)

  install(CODE "
    set(program [[$<TARGET_FILE:proctor>]])
    set(page_licences [[${PROJECT_BINARY_DIR}/src/view/page.inc.licences]])
    set(grammars [[${PROJECT_SOURCE_DIR}/build/grammars/node_modules]])
    set(generated [[${PROJECT_BINARY_DIR}/installing]])")
  install(SCRIPT cmake/install_generated.cmake)
endblock()
