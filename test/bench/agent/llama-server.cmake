# Some 200 small files, one for each architecture, compile several times faster together.
function(compile_together)
  foreach(target llama mtmd)
    get_target_property(sources ${target} SOURCES)
    get_target_property(folder ${target} SOURCE_DIR)
    set(alone ${sources})
    list(FILTER alone EXCLUDE REGEX "models/")
    # These define static names that others define too.
    list(FILTER sources INCLUDE REGEX "models/(gemma4|glm5-next|modern-bert).cpp")
    list(APPEND alone ${sources})
    list(TRANSFORM alone PREPEND "${folder}/" REGEX "^[^/]")
    set_source_files_properties(
      ${alone} TARGET_DIRECTORY ${target} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 40)
  endforeach()
  # It reads images and sound, which the benchmark never sends.
  target_compile_options(mtmd PRIVATE -O0)
endfunction()
cmake_language(DEFER CALL compile_together)
