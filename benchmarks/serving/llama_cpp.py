"""llama.cpp's server in Q8_0, with a slot for each chat."""

import json
import os
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from benchmarks.serving.workload import SAMPLING, by_prompts

FLAGS = ["--flash-attn", "on", "--no-kv-unified", "--cache-ram", "0", "--device", "none"]


@contextmanager
def own_build(workload):
    with llama_cpp(workload, os.environ["LLAMA_SERVER"]) as play:
        yield play


@contextmanager
def llama_cpp(workload, program="llama-server"):
    slots, threads = len(workload.chats), len(os.sched_getaffinity(0))
    longest = max(len(c["opening"]) + sum(map(len, c["asks"])) for c in workload.chats)
    room = min(longest + workload.turns * workload.reply_tokens, workload.prompt_limit)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [program, "--model", gguf_path(workload.folder), "--port", port, *FLAGS]
    command += ["--parallel", slots, "--threads", threads]
    command += ["--ctx-size", slots * (room + workload.reply_tokens + 1)]
    fresh = httpx.Limits(max_keepalive_connections=0)  # It may hang up after a stream.
    url = f"http://127.0.0.1:{port}"
    client = httpx.Client(base_url=url, timeout=None, limits=fresh, trust_env=False)

    def reply(number, prompt, count, clock):
        body = {"prompt": prompt, "n_predict": count, "id_slot": number, "seed": len(prompt)}
        body |= {"stream": True, "ignore_eos": True, "return_tokens": True, **SAMPLING}
        body["repeat_penalty"] = body.pop("repetition_penalty")
        tokens = []
        with client.stream("POST", "/completion", json=body) as response:
            lines = response.raise_for_status().iter_lines()
            for line in (line for line in lines if line.startswith("data: ")):
                event = json.loads(line.removeprefix("data: "))
                if not event["stop"]:
                    tokens += event["tokens"]
                    clock.token()
        assert event["tokens_predicted"] == count
        clock.prefilled = event["timings"]["prompt_n"]
        # It leaves out the ids of tokens that are part of a character.
        return tokens + tokens[-1:] * (count - len(tokens))

    with subprocess.Popen(map(str, command), stderr=subprocess.DEVNULL) as server:
        try:
            while not _ready(client):
                assert server.poll() is None, "llama-server did not start"
                time.sleep(0.2)
            yield by_prompts(reply)
        finally:
            server.terminate()


def _ready(client):
    with suppress(httpx.TransportError):
        return client.get("/health").is_success


def gguf_path(folder):
    return Path(tempfile.gettempdir(), f"driftglass-{Path(folder).name}-q8_0.gguf")


def convert(folder):
    """Write a SmolLM2 as GGUF, since conda-forge's package has no converter."""
    import gguf
    from safetensors.torch import load_file

    config, tokenizer = (
        json.loads(Path(folder, f"{n}.json").read_bytes()) for n in ("config", "tokenizer")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    dim, layers = config["hidden_size"] // heads["q_proj"], config["num_hidden_layers"]
    writer = gguf.GGUFWriter(gguf_path(folder), "llama")
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_eos_token_id(config["eos_token_id"])

    names, q8 = (
        gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers),
        gguf.GGMLQuantizationType.Q8_0,
    )
    for name, weight in load_file(Path(folder, "model.safetensors")).items():
        if count := heads.get(name.split(".")[-2]):  # Its RoPE pairs neighbours, not halves.
            weight = weight.view(count, 2, dim // 2, -1).transpose(1, 2).flatten(0, 2)
        name, values = names.get_name(name, try_suffixes=[".weight"]), weight.float().numpy()
        if values.ndim == 1:
            writer.add_tensor(name, values)
        else:
            writer.add_tensor(name, gguf.quantize(values, q8), raw_dtype=q8)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
