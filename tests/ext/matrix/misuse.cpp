#include <sycl/sycl.hpp>

#ifdef MISUSE
using namespace sycl::ext::oneapi::experimental;
using namespace matrix;

joint_matrix<sycl::sub_group, sycl::half, use::a, 16, 12, layout::row_major> ragged;
joint_matrix<sycl::sub_group, sycl::half, use::b, 16, 16> without_layout;
matrix_params<architecture::nvidia_gpu_sm_90, float, float, float> of_floats;
#endif
