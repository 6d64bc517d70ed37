"""The rows that run on plain transformers, each in the faster of bf16 and fp32."""

import asyncio
import time
from contextlib import contextmanager
from threading import Thread

import torch
import transformers as hf

from benchmarks.serving.workload import SAMPLING, Clock, History, by_prompts

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


class Ticker:
    """A streamer for `generate`, whose first call brings the prompt."""

    def __init__(self, clocks):
        self._clocks, self._begun = clocks, False

    def put(self, tokens):
        for clock in self._clocks if self._begun else ():
            clock.token()
        self._begun = True

    def end(self):
        pass


def load(workload):
    def seconds(model):
        ids = torch.full((len(workload.chats), 1), 9, device=DEVICE)
        for count in (2, 12):  # The first warms up.
            start = time.perf_counter()
            model.generate(ids, **exactly(count))
        return time.perf_counter() - start

    dtypes = [torch.bfloat16] if DEVICE == "cuda" else [torch.bfloat16, torch.float32]

    def model(dtype):
        return hf.AutoModelForCausalLM.from_pretrained(workload.folder, dtype=dtype).to(DEVICE)

    return model(min(dtypes, key=lambda dtype: seconds(model(dtype))))


def exactly(count):
    return {"do_sample": True, "min_new_tokens": count, "max_new_tokens": count, **SAMPLING}


@contextmanager
def paper(workload):
    yield by_prompts(papers_replier(load(workload)))


def papers_replier(model):
    """`generate`, and a pass over the whole history to score it.

    That pass goes first and skips the output layer, which gives the earliest reading.
    """
    vectors = torch.randn(6, model.config.hidden_size)

    @torch.inference_mode()
    def reply(number, prompt, count, clock):
        ids = torch.tensor([prompt], device=model.device)
        states = model.get_decoder()(ids, output_hidden_states=True).hidden_states
        torch.cosine_similarity(states[len(states) // 2][:, -1].float().cpu(), vectors)
        clock.reading()
        options = {"attention_mask": torch.ones_like(ids), "streamer": Ticker([clock])}
        return model.generate(ids, **options, **exactly(count))[0, len(prompt) :].tolist()

    return reply


@contextmanager
def batched_generate(workload):
    """All chats take each turn together, padded, and the cache is kept between turns."""
    model = load(workload)

    @torch.inference_mode()
    def play(workload):
        deadline, played = time.perf_counter() + workload.seconds, []
        histories = [History(chat, workload.prompt_limit) for chat in workload.chats]
        known = [[] for _ in histories]
        while len(played) < workload.turns and time.perf_counter() < deadline:
            asks = [chat["asks"][len(played)] for chat in workload.chats]
            played.append(clocks := [Clock() for _ in histories])
            prompts = [history.ask(ask) for history, ask in zip(histories, asks, strict=True)]
            if not known[0] or any(p[: len(k)] != k for p, k in zip(prompts, known, strict=True)):
                known, cache = [[] for _ in histories], hf.DynamicCache(config=model.config)
                ids = mask = torch.empty(len(histories), 0, dtype=torch.long, device=DEVICE)
            new = _left_padded([p[len(k) :] for p, k in zip(prompts, known, strict=True)])
            mask = torch.cat([mask, (new >= 0).long()], 1)
            ids = model.generate(
                torch.cat([ids, new.clamp(min=0)], 1),
                attention_mask=mask,
                past_key_values=cache,
                streamer=Ticker(clocks),
                **exactly(workload.reply_tokens),
            )
            replies = ids[:, mask.shape[1] :]
            mask = torch.cat([mask, torch.ones_like(replies)], 1)
            for history, reply in zip(histories, replies.tolist(), strict=True):
                history.answer(reply)
            known = [history.prompt for history in histories]
        return list(zip(*played, strict=True))

    yield play


def _left_padded(rows):
    width = max(map(len, rows))
    return torch.tensor([[-1] * (width - len(row)) + row for row in rows], device=DEVICE)


@contextmanager
def continuous_batching(workload):
    """Prefixes are shared between requests, so a history stays cached."""
    model = load(workload)
    generation = hf.GenerationConfig(do_sample=True, eos_token_id=-1, **SAMPLING)
    batching = hf.ContinuousBatchingConfig(page_size=32, num_blocks=1280, max_batch_tokens=256)
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()

    async def stream(prompt, count, clock):
        outputs = asyncio.Queue()
        manager.register_result_handler(id := str(clock.sent), outputs.put_nowait)
        manager.add_request(prompt, id, max_new_tokens=count, streaming=True)
        while not (output := await outputs.get()).is_finished():
            assert not output.error, output.error
            clock.token()
        clock.token()
        return output.generated_tokens

    def reply(number, *turn):
        return asyncio.run_coroutine_threadsafe(stream(*turn), loop).result()

    with model.continuous_batching_context_manager(
        generation, continuous_batching_config=batching
    ) as manager:
        yield by_prompts(reply)


@contextmanager
def interp_engine(workload):
    """Its eager backend, the only one for a CPU: a capture of the prompt, and then a stream."""
    import interp_engine as ie

    dtype = str(load(workload).dtype).removeprefix("torch.")
    options = {"backend": "eager", "attn_implementation": "sdpa", "device": DEVICE}
    model = ie.load_model(workload.folder, dtype=dtype, **options)
    point = ie.Address("resid_post", model.n_layers // 2)
    sampling = {name: SAMPLING[name] for name in ("temperature", "top_p")}

    def reply(number, prompt, count, clock):
        ids, tokens = torch.tensor([prompt], device=DEVICE), []
        ie.capture(model, ids, [point])
        clock.reading()
        for step in ie.generate_stream(model, ids, max_tokens=count, stop_at_eos=False, **sampling):
            tokens.append(step.token_id)
            clock.token()
        return tokens

    yield by_prompts(reply)
