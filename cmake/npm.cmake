# Installs the packages that FOLDER/package-lock.json locks, in build/FOLDER. Every preset shares that
# copy, which is fetched again only when the lock changes.
function(proctor_npm_packages name)
  set(wanted ${PROJECT_SOURCE_DIR}/${name})
  set(folder ${PROJECT_SOURCE_DIR}/build/${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${wanted}/package-lock.json)

  file(LOCK ${folder}/fetch.lock GUARD FUNCTION)
  file(SHA256 ${wanted}/package-lock.json digest)
  set(stamp ${folder}/node_modules/${digest}.stamp)
  if(EXISTS ${stamp})
    return()
  endif()
  find_program(NPM npm REQUIRED)
  message(NOTICE "Fetching the npm packages that ${name}/package.json lists, into ${folder}")
  file(COPY_FILE ${wanted}/package.json ${folder}/package.json)
  file(COPY_FILE ${wanted}/package-lock.json ${folder}/package-lock.json)
  # The grammars ask for different versions of the Node binding, which is not used.
  execute_process(
    COMMAND ${NPM} ci --ignore-scripts --legacy-peer-deps --no-audit --no-fund
    WORKING_DIRECTORY ${folder} RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "npm could not fetch the packages of ${name}:\n${log}")
  endif()
  file(TOUCH ${stamp})
endfunction()
