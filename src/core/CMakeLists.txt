include(sources.cmake)
treadle_add_joined(core ${core_sources})
