"""Lexically aware beam search (Rijhwani et al., TACL 2021, section 5).

`automaton` is the word model as flat arrays, `scorer` follows it through a hypothesis, and `beam` merges and prunes
hypotheses. Each kind of model adds an expander: `ctc` here, and those of the correctors in their service.
"""
