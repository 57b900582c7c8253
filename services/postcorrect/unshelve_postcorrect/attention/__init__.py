"""The `attention` architecture: the character encoder-decoder of Rijhwani, Anastasopoulos and Neubig (EMNLP 2020)."""
