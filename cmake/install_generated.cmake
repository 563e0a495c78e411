# Runs as part of `cmake --install`: the manual page, the completions and others' licences.
set(share "${CMAKE_INSTALL_PREFIX}/share")

# Installs the variable `text` as this path beneath share/.
macro(install_file_of_text path)
  get_filename_component(leaf ${path} NAME)
  get_filename_component(folder ${path} DIRECTORY)
  file(WRITE "${generated}/${leaf}" "${text}")
  # CMake would take a file of the same second for the same file.
  file(REMOVE "$ENV{DESTDIR}${share}/${path}")
  file(INSTALL "${generated}/${leaf}" DESTINATION "${share}/${folder}")
  file(REMOVE_RECURSE "${generated}")
endmacro()

macro(install_output path)
  execute_process(COMMAND "${program}" ${ARGN} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  install_file_of_text(${path})
endmacro()

macro(install_licence name file)
  file(READ "${file}" text)
  install_file_of_text(doc/proctor/third-party-licences/${name})
endmacro()

install_output(man/man1/proctor.1 manual)
install_output(bash-completion/completions/proctor completions bash)
install_output(zsh/site-functions/_proctor completions zsh)
install_output(fish/vendor_completions.d/proctor.fish completions fish)

install_licence(page "${page_licences}")
install_licence(tree-sitter-unicode
  "${grammars}/tree-sitter/vendor/tree-sitter/lib/src/unicode/LICENSE")
file(GLOB packages RELATIVE "${grammars}" "${grammars}/tree-sitter*")
foreach(package IN LISTS packages)
  install_licence(${package} "${grammars}/${package}/LICENSE")
endforeach()

# The Debian packages whose code is compiled or linked in. A test compares this with the build.
foreach(pattern libarchive-dev "libboost[0-9]*-dev" libc6-dev libcli11-dev libfmt-dev libgcc-s1
    libpugixml-dev libre2-dev libssl-dev libtomlplusplus-dev libyaml-cpp-dev libzstd-dev
    linux-libc-dev nlohmann-json3-dev)
  file(GLOB packages RELATIVE /usr/share/doc "/usr/share/doc/${pattern}/copyright")
  if(NOT packages)
    message(WARNING "No licence of ${pattern} is in /usr/share/doc. Add it before you pass this on.")
  endif()
  foreach(file IN LISTS packages)
    cmake_path(GET file PARENT_PATH package)
    install_licence(${package} /usr/share/doc/${file})
    # Debian's notices refer to these by path.
    string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" cited "${text}")
    list(APPEND common ${cited})
  endforeach()
endforeach()
list(REMOVE_DUPLICATES common)
foreach(file IN LISTS common)
  cmake_path(GET file FILENAME name)
  if(EXISTS ${file})
    install_licence(common-licenses/${name} ${file})
  endif()
endforeach()

# A checkout's modes follow its owner's umask, and every user must be able to read these.
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND chmod -R u=rwX,go=rX
  "$ENV{DESTDIR}${share}/proctor" "$ENV{DESTDIR}${share}/doc/proctor"
  "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/proctor")
