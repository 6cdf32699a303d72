# Sets METANAV_CUDA_FOUND, and enables CUDA, if there is an nvcc of CUDA 13.
option(METANAV_CUDA "Build the CUDA kernels if nvcc is found" ON)
find_program(METANAV_NVCC nvcc HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin NO_CACHE)
if(METANAV_CUDA AND METANAV_NVCC)
  execute_process(COMMAND "${METANAV_NVCC}" --version OUTPUT_VARIABLE nvcc_version)
endif()

if(nvcc_version MATCHES "release 13\\.")
  set(METANAV_CUDA_FOUND ON)
  set(CMAKE_CUDA_COMPILER "${METANAV_NVCC}" CACHE FILEPATH "")
  # Ampere, Hopper, and PTX for later GPUs.
  set(CMAKE_CUDA_ARCHITECTURES 80-real 90)
  set(CMAKE_CUDA_STANDARD 17)
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
  # The presets' runtime and ours must be one, to share a stream.
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
  enable_language(CUDA)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;--compress-mode=size;-Xfatbin=--compress-all;-Xptxas=--warn-on-spills>")
  if(METANAV_WERROR)
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
  endif()
else()
  message(NOTICE "metanav: building without CUDA, since it is switched off or there is no nvcc of CUDA 13")
endif()
