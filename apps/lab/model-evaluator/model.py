"""Asks a small language model a multiple-choice question."""

import functools
import os
import sys

import joblib

MODEL = "google/flan-t5-base"
WINDOW_TOKENS = 512
LETTERS = "ABC"

# The same prompt always gets the same choice. Name a folder to keep choices between processes.
memory = joblib.Memory(os.environ.get("EVALUATOR_CACHE"), verbose=0)


@functools.cache
def load_model():
    # Imported late, so that a skip or a remembered choice does not wait for it.
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    print(f"loading {MODEL}", file=sys.stderr)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL).requires_grad_(False)
    return AutoTokenizer.from_pretrained(MODEL), model


@memory.cache
def choose(prompt):
    """The index of the likeliest letter, from one forward pass, and the prompt's token count."""
    tokenizer, model = load_model()
    tokens = tokenizer(prompt, return_tensors="pt").input_ids
    count = tokens.shape[1]
    if count > WINDOW_TOKENS:
        # Cutting would lose the question or a lesson, and the score would mean nothing.
        sys.exit(f"the lessons and the question take {count} tokens; {MODEL} reads {WINDOW_TOKENS}")
    start = tokens.new_tensor([[model.config.decoder_start_token_id]])
    logits = model(input_ids=tokens, decoder_input_ids=start).logits[0, 0]
    letter_ids = [tokenizer.encode(letter)[0] for letter in LETTERS]
    return int(logits[letter_ids].argmax()), count
