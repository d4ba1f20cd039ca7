// LLVM's scalar evolution for a function that no pass manager is running on.
#pragma once

#include "compiler/cpu/items/item_function.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>

namespace falx::cpu_passes {

struct evolution {
  evolution(Function& function, const TargetLibraryInfo& known)
      : library(known), assumptions(function), dominators(function), loops(dominators),
        values(function, library, assumptions, dominators, loops) {}

  TargetLibraryInfo library;
  AssumptionCache assumptions;
  DominatorTree dominators;
  LoopInfo loops;
  ScalarEvolution values;
};

} // namespace falx::cpu_passes
