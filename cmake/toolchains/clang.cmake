# Clang with libc++, which is as near to a Mac's compiler as Linux comes.
# On Debian 12: apt-get install clang-16 libc++-16-dev libc++abi-16-dev
find_program(CMAKE_CXX_COMPILER NAMES clang++-16 clang++ REQUIRED)
set(CMAKE_CXX_FLAGS_INIT -stdlib=libc++)
