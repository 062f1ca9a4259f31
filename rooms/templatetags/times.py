from datetime import datetime
from decimal import Decimal

from django import template
from django.utils.formats import get_format, number_format

register = template.Library()


@register.filter
def race_time(ms: int) -> str:
    """72408 is 1:12.408."""
    minutes, rest = divmod(ms, 60_000)
    return f"{minutes}:{rest // 1000:02}{get_format('DECIMAL_SEPARATOR')}{rest % 1000:03}"


@register.filter(expects_localtime=True)
def exact_time(moment: datetime) -> str:
    """The time of day, to the millisecond."""
    return f"{moment:%H:%M:%S}{get_format('DECIMAL_SEPARATOR')}{moment.microsecond // 1000:03}"


@register.filter
def seconds(ms: int) -> str:
    return number_format(ms / 1000, decimal_pos=1)


@register.filter
def exact_seconds(ms: int) -> str:
    return number_format(Decimal(ms) / 1000, decimal_pos=3)
