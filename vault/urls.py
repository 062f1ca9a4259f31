from django.urls import path

from vault.views import practice, puzzles, reviews, solo

urlpatterns = [
    path("", solo.start_page, name="home"),
    path("practice/", practice.practice_page, name="practice"),
    path("practice/review/", reviews.practice_review, name="practice_review"),
    path("review/<int:vault_id>/", reviews.solo_review, name="solo_review"),
    path("card/puzzles/<int:puzzle_id>/", puzzles.puzzle_page, name="puzzle"),
]
