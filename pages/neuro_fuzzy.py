from dashboard.views.method_page import method_page
from dashboard.views.neurofuzzy.view import VIEW

method_page("neuro_fuzzy", VIEW)
