falx_add_test(test_images SOURCES images.cpp bindless.cpp)
