falx_add_test(value_types_test SOURCES half_test.cpp vec_test.cpp marray_test.cpp multi_ptr_test.cpp
  OPTIONS -DSYCL_SIMPLE_SWIZZLES)
