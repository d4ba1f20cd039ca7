falx_add_test(test_host_queues SOURCES devices.cpp queue.cpp launch.cpp usm.cpp host_task.cpp)
falx_add_test(test_host_buffers SOURCES buffer.cpp accessor.cpp copy.cpp task_graph.cpp)
falx_add_test(test_host_kernels SOURCES stream.cpp hierarchical.cpp bundle.cpp extensions.cpp legacy.cpp)

falx_add_test(test_attributes SOURCES attributes.cpp kernel_objects.cpp)

# Without the front-end plugin, no launch could check these.
falx_add_compile_fail_test(host_sub_group_size_16 SOURCE refused.cpp DEFINE LITERAL_SIZE MESSAGE "32 work-items"
                           OPTIONS --falx-cxx=g++)
falx_add_compile_fail_test(host_sub_group_size_of_template SOURCE refused.cpp DEFINE TEMPLATE_SIZE
                           MESSAGE "32 work-items|expected" OPTIONS --falx-cxx=g++)
falx_add_compile_fail_test(host_mutable_kernel SOURCE refused.cpp DEFINE MUTABLE_KERNEL MESSAGE "not mutable")

falx_add_test(test_sub_devices SOURCES sub_devices.cpp OPTIONS --falx-targets=cpu NO_DEVICE)
add_test(NAME test_sub_devices.one_thread COMMAND "${FALX_PROGRAMS}/test_sub_devices")
add_test(NAME test_sub_devices.numa COMMAND "${FALX_PROGRAMS}/test_sub_devices")
set_tests_properties(test_sub_devices.one_thread PROPERTIES ENVIRONMENT FALX_CPU_THREADS=1)
set_tests_properties(test_sub_devices.numa PROPERTIES ENVIRONMENT "FALX_CPU_THREADS=7;HWLOC_SYNTHETIC=numa:3 core:2 pu:1")
