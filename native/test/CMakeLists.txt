# The CUDA kernels, compiled for the host together with an emulation of the GPU, its runtime and its libraries.

# The presets' JNI libraries ask for these by name and version. They are empty: the emulation defines the functions.
set(stand_ins cuda.so.1 cudart.so.13 cublas.so.13 cublasLt.so.13 cudnn_graph.so.9 cudnn_ops.so.9 cudnn_cnn.so.9 cudnn_adv.so.9)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
foreach(name IN LISTS stand_ins)
  file(CONFIGURE OUTPUT ${name}.map CONTENT "lib${name} {};")
  add_library(${name} SHARED "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
  set_target_properties(${name} PROPERTIES SUFFIX "")
  target_link_options(${name} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${name}.map")
endforeach()

file(GLOB emulation_sources CONFIGURE_DEPENDS *.cpp)
set_source_files_properties(${cuda_sources} PROPERTIES LANGUAGE CXX)
function(metanav_add_emulation library)
  add_library(${library} SHARED ${cuda_sources} ${emulation_sources})
  target_include_directories(${library} BEFORE PRIVATE include)
  target_compile_options(${library} PRIVATE -Wno-unknown-pragmas -fno-strict-aliasing ${ARGN})
  target_link_options(${library} PRIVATE LINKER:--no-as-needed ${ARGN})
  target_link_libraries(${library} PRIVATE ${stand_ins})
  add_dependencies(emulation ${library})
endfunction()

add_custom_target(emulation)
metanav_add_emulation(emulated -O2)

# A JVM must preload the sanitizer's runtime. The tests find it through this link.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libasan.so OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND IS_ABSOLUTE "${asan}" AND IS_SYMLINK "${asan}" AND EXISTS "${asan}")
  file(CREATE_LINK "${asan}" "${CMAKE_CURRENT_BINARY_DIR}/libasan.so" SYMBOLIC)
  metanav_add_emulation(sanitized ${METANAV_SANITIZERS})
endif()
