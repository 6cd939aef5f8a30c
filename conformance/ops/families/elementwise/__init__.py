"""Operations that treat each element alone."""
