#!/bin/bash
# One declaration gives different symbols under libstdc++'s two ABIs, its debug mode and libc++.
. "$(dirname "$0")/../lib.sh"
. "$HERE/helpers.bash"

need ld.gold ld.lld mold
header='#include <string>
#include <vector>
int size(const std::string&); std::string name(); extern std::string title; int count(const std::vector<int>&);'
source_of named "$header" 'int size(const std::string& s) { return s.size(); } std::string name() { return "ok"; }' \
  'std::string title; int count(const std::vector<int>& v) { return v.size(); }'
caller="$header"'
int main() { return size(name() + title) - 2 + count({}); }'
old=-D_GLIBCXX_USE_CXX11_ABI=0

module named
cxx_from main "$caller" $old
ar rcs libk.a named.o
all_linkers_say 'size(std::string const&)' 'name()' title "main.o was compiled with $old, and libk.a(named.o) with 1" \
  -- gpu-c++ main.o libk.a -o app

# This link takes no CUDA code at all.
cxx_from one "$header"' int main() { return size(""); }' $old
refused gpu-c++ one.o libk.a -o app
says 'one.o needs size(std::string const&), which libk.a(named.o) defines'

cxx_from debug "$caller" -D_GLIBCXX_DEBUG
refused gpu-c++ debug.o named.o -o app
says 'only debug.o was compiled with -D_GLIBCXX_DEBUG'

# These are libc++'s names, without its headers.
cxx_from llvm 'namespace std { inline namespace __1 { template <class> struct char_traits; template <class> class allocator;
  template <class C, class = char_traits<C>, class = allocator<C>> class basic_string; } }
  int size(const std::basic_string<char>&); auto* used = size; int main() {}'
all_linkers_say 'llvm.o was compiled for libc++, and named.o for libstdc++' -- gpu-c++ llvm.o named.o -o app

# Other parameters are not a matter of the ABI.
cxx_from overload "$header"' int size(std::string*); int main() { return size(nullptr); }'
refused gpu-c++ overload.o named.o -o app
says 'in named.o; if that is the one meant'
never_says _GLIBCXX

cxx_from new "$caller"
quiet gpu-c++ new.o named.o -o app
./app

module named $old
gpu-ld -shared named.o -o libold.so
all_linkers_say "libold.so was compiled with $old, and new.o with 1" -- gpu-c++ new.o libold.so -o app

quiet gpu-c++ main.o named.o -o app
./app
