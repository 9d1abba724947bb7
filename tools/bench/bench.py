"""Times our code against OpenBLAS, PyTorch, llama.cpp and itself. See docs/performance.md."""

import argparse
import ctypes.util
import importlib.util
import math
import os
import statistics
import sys
from collections.abc import Callable
from pathlib import Path

import llama
import report
import whole_runs
from ours import Description, ask, watch
from report import Timing

ROUNDS, ROUNDS_APART = 5, 3


def openblas_libraries() -> list[str]:
    """The system's, and the one that comes with NumPy."""
    found = [ctypes.util.find_library("openblas")]
    numpy = importlib.util.find_spec("numpy")
    if numpy and numpy.origin:
        for folder in ("../numpy.libs", ".dylibs"):
            found += map(str, (Path(numpy.origin).parent / folder).glob("libscipy_openblas64*"))
    return [library for library in found if library]


def time_products(bench: str, library: str, core: str) -> list[Timing]:
    """The geometric mean over the shapes, and then each shape."""
    chosen = ["env", f"OPENBLAS_CORETYPE={core}"] if core else []
    (configuration,), *rounds = ask(*chosen, bench, "products", library)
    shapes: dict[str, Timing] = {}
    for name, shape, ours, peer in rounds:
        timing = shapes.setdefault(name, Timing(f"matmul.{name}", shape))
        timing.operations = 2 * math.prod(map(int, shape.split("x")))
        timing.ours.append(float(ours))
        timing.peer.append(float(peer))
    mean = Timing(
        "matmul",
        " ".join(configuration.split()),
        [*map(statistics.geometric_mean, zip(*(t.ours for t in shapes.values())))],
        [*map(statistics.geometric_mean, zip(*(t.peer for t in shapes.values())))],
        statistics.geometric_mean(t.operations for t in shapes.values()),
    )
    return [mean, *shapes.values()]


def time_matmul(bench: str) -> list[Timing]:
    """Against the fastest OpenBLAS. On a processor newer than itself it picks slow kernels, so it
    is also told to use those of our own width."""
    libraries = openblas_libraries()
    if not libraries:
        sys.exit("error: matmul needs OpenBLAS, which `make peers` installs")
    ((path,),) = ask(bench, "kernel")
    cores = {"", {"avx512": "SkylakeX", "avx2": "Haswell"}.get(path, "")}
    rivals = [time_products(bench, library, core) for library in libraries for core in cores]
    return min(rivals, key=lambda timings: timings[0].speedup()[1])


def pytorch() -> str:
    if not importlib.util.find_spec("torch"):
        sys.exit("error: the benchmark needs PyTorch, which `make peers` installs")
    import torch

    return f"PyTorch {torch.__version__}"


def time_steps(bench: str, name: str) -> Timing:
    """Against the fastest of the ways in which PyTorch can run the case."""
    version = pytorch()
    import rivals

    description = Description(bench, name)
    ways = rivals.prepare(name, description, compiling=not os.environ.get("EAGER"))
    ready = {way: rival for way, rival in ways.items() if rival}
    ours: list[float] = []
    seconds: dict[str, list[float]] = {way: [] for way in ready}
    for _ in range(ROUNDS):
        ours.append(float(ask(bench, "train", name)[0][0]))
        for way, rival in ready.items():
            seconds[way].append(rival.seconds())
    medians = {way: statistics.median(seconds[way]) for way in ready}
    best = min(medians, key=lambda way: medians[way])
    timing = Timing(name, f"{version}, {best}", ours, seconds[best], description.operations)
    timing.operations /= 2 if name.endswith(".threads") else 1  # each core's
    timing.ways = {way: medians.get(way) for way in ways}
    return timing


def time_apart(bench: str, name: str) -> Timing:
    """Each side in a process of its own, for its memory. The results are checked in this one."""
    version = pytorch()
    import rivals

    workload = "gru" if name == "memory" else name
    description = Description(bench, workload)
    rivals.prepare(workload, description, compiling=False)
    alone = [sys.executable, "-B", rivals.__file__, workload, bench]
    if "queries" in description.tensors:
        alone += [*map(str, description.tensors["queries"].shape), *description.settings[1:]]

    timing = Timing(name, "", operations=description.operations)
    sizes = []
    for _ in range(ROUNDS_APART):
        ((ours,),), _, our_size = watch(bench, bench, "train", workload)
        ((peer, resting),), _, peer_size = watch(bench, *alone)
        timing.ours.append(float(ours))
        timing.peer.append(float(peer))
        sizes.append((our_size, peer_size, float(resting)))
    our_size, peer_size, resting_size = map(statistics.median, zip(*sizes))
    timing.memory = our_size, peer_size
    timing.detail = f"{version}, eager, which takes {resting_size / 1e6:.0f} MB once imported"
    return timing


CASES: dict[str, tuple[Callable[[str, str], Timing], str]] = {
    "gru": (time_steps, "A training step of the toy model"),
    "lstm": (time_steps, "The same with an LSTM"),
    "multi30k": (time_steps, "A training step of the translation model"),
    "transformer": (time_steps, "A training step of a small transformer"),
    "transformer.toy": (time_steps, "The same at the size that chapter 8 trains"),
    "gpt2": (time_steps, "GPT-2's forward pass over 256 tokens"),
    "gpt2.threads": (time_steps, "The same on two threads"),
    "tiled": (time_steps, "Tiled attention over 4,096 tokens, no mask"),
    "tiled.causal": (time_steps, "4,096 tokens, causal"),
    "tiled.backward": (time_steps, "4,096 tokens, no mask, forward and backward"),
    "tiled.long": (time_apart, "16,384 tokens, causal"),
    "tiled.long.backward": (time_apart, "16,384 tokens, causal, forward and backward"),
    "memory": (time_apart, "The step of `gru`, each side in a process of its own"),
    "threads": (whole_runs.time_threads, "`attend train` on two cores; the peer is one core"),
    "corpus": (whole_runs.time_corpus, "`attend train`; the peer is ten times the corpus"),
    "llama.prompt": (llama.time_llama, "SmolLM2-135M reads 256 tokens"),
    "llama.prompt.threads": (llama.time_llama, "The same on two threads"),
    "llama.generate": (llama.time_llama, "SmolLM2-135M writes 64 tokens"),
    "llama.generate.threads": (llama.time_llama, "The same on two threads"),
    "llama.memory": (llama.measure_memory, "All of `attend generate`; the peer only reads the file"),
}
ABOUT = {"matmul": "A matrix product, as a geometric mean of 36"}
ABOUT |= {name: about for name, (_, about) in CASES.items()}


def steer_peers(build: Path) -> None:
    """Before the peers are loaded: nothing inherited may steer them to a slower kernel."""
    prefixes = "OPENBLAS_", "GOTO", "MKL_", "OMP_", "ONEDNN_", "DNNL_", "ATEN_", "TORCH"
    for name in [name for name in os.environ if name.startswith(prefixes)]:
        del os.environ[name]
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(build.resolve() / "inductor")


def chosen_cases(parser: argparse.ArgumentParser, words: list[str]) -> list[str]:
    """A name also picks the cases that add a dot and more to it. No name picks every case."""
    for word in words:
        if word not in (*ABOUT, "llama"):
            parser.error(f"there is no case {word!r}; the cases are {', '.join(ABOUT)}")
    prefixes = tuple(f"{word}." for word in words or ABOUT)
    return [name for name in ABOUT if f"{name}.".startswith(prefixes)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", help="our half, with attend in the same folder")
    parser.add_argument("output", type=Path, help="the table to write")
    parser.add_argument("cases", nargs="*", help="which to run (default: all)")
    given = parser.parse_args()
    bench, names = given.bench, chosen_cases(parser, " ".join(given.cases).split())
    steer_peers(given.output.parent)

    header, peak = "\t".join(report.COLUMNS), float(ask(bench, "peak")[0][0])
    print(f"our kernels: {ask(bench, 'kernel')[0][0]}\n{header}", flush=True)
    timings: list[Timing] = []
    shapes: list[Timing] = []
    for name in names:
        if name == "matmul":
            timing, *shapes = time_matmul(bench)
        else:
            timing = CASES[name][0](bench, name)
        timings.append(timing)
        print(timing.row(peak), flush=True)

    early = sum(name in list(ABOUT)[: list(ABOUT).index("tiled")] for name in names)
    rows = [timing.row(peak) for timing in timings[:early] + shapes + timings[early:]]
    draft = Path(f"{given.output}.tmp")
    draft.write_text("\n".join([header, *rows, ""]), encoding="utf-8")
    draft.replace(given.output)
    print(f"\n{report.markdown(timings, ABOUT, peak)}\n\nThe rows are in {given.output}.")


if __name__ == "__main__":
    main()
