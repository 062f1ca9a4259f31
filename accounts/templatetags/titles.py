from django import template
from django.template.loader import render_to_string

from accounts.ranks import title_for

register = template.Library()


@register.simple_tag
def title_badge(points: int | None) -> str:
    if points is None:
        return ""
    return render_to_string("accounts/_badge.html", {"title": title_for(points)})
