"""The rooms' pages of the teacher panel. `config.admin` puts them together."""
